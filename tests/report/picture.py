"""Draw docs/report.png: a run's verdict and guidebook, beside its commonest confusion.

python -m tests.report.picture runs/demo
"""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

from fgt_dspy.report import write_report
from tests.report.browsers import chromium_tab

PICTURE = Path(__file__).parents[2] / "docs" / "report.png"
WIDTH, HEIGHT, GAP = 900, 1100, 2


def main(run):
    with tempfile.TemporaryDirectory() as scratch, chromium_tab() as tab:
        tab.open(write_report(run, Path(scratch) / "report.html").path.as_uri(), (WIDTH, HEIGHT))
        tab.click(".rules a")
        tab.click("#detail summary")
        tab.js("scrollTo(0, 0)")
        top = tab.screenshot()
        tab.click("#confusions a")
        tab.click("#group summary")
        tab.js("[document.getElementById('errors').scrollIntoView(), scrollBy(0, -24)]")
        errors = tab.screenshot()
    both = Image.new("RGB", (2 * WIDTH + GAP, HEIGHT), "#e1e4ea")
    for left, shot in ((0, top), (WIDTH + GAP, errors)):
        both.paste(Image.open(io.BytesIO(shot)), (left, 0))
    both.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main(sys.argv[1])
