"""How often `fgt diff --fail-if-worse` passes, by simulation. No model is involved.

python -m benchmarks.gate
"""

import random

from fgt_dspy.statistics import paired

TRIALS = 1000
ROWS = (75, 200, 300, 500, 1000)
CHANGES = {
    "harmless: fixes 1%, breaks 1%": (0.01, 0.01),
    "harmless: fixes 3%, breaks 3%": (0.03, 0.03),
    "harmless: fixes 5%, breaks 5%": (0.05, 0.05),
    "5 points worse: breaks 5%": (0.0, 0.05),
    "5 points worse: fixes 3%, breaks 8%": (0.03, 0.08),
    "8 points worse: fixes 1%, breaks 9%": (0.01, 0.09),
}


def main() -> None:
    draws = random.Random(0)
    tests = {}
    for name, (fixes, breaks) in CHANGES.items():
        for rows in ROWS:
            changes = (draws.choices((1, -1, 0), (fixes, breaks, 1 - fixes - breaks), k=rows) for _ in range(TRIALS))
            tests[name, rows] = [paired([0] * rows, each) for each in changes]
    for tolerance in (2, 3, 5, 8):
        print(f"\n{f'--tolerance {tolerance}':38}", *(f"{rows:>6}" for rows in ROWS), "rows")
        for name in CHANGES:
            passed = (sum(test.within(tolerance) for test in tests[name, rows]) / TRIALS for rows in ROWS)
            print(f"{name:38}", *(f"{share:6.1%}" for share in passed))


if __name__ == "__main__":
    main()
