import pytest

from fgt_dspy.commands.eval import METHOD_NAMES
from fgt_dspy.errors import BadReplyError
from fgt_dspy.evaluation import METHODS, Shot, evaluate
from fgt_dspy.evaluation.baselines import peers, prompt_agent
from fgt_dspy.evaluation.estimates import estimate_trial
from fgt_dspy.evaluation.scoring import read_rating, score
from fgt_dspy.lm import record, replay
from fgt_dspy.settings import Settings
from tests.evaluation.standins import Lab
from tests.standins import OWNERS, RULE, TASK, in_process, role_of, tickets

WORKED = [Shot(question=row["input"], answer=row["label"], working="Look it up.") for row in tickets(3, start=900)]


def prompt_of(method, given):
    return METHODS[method].prepare(given.training())


@pytest.mark.parametrize("method", ["leap", "ape", "prompt-agent", "gepa", "mipro"])
def test_a_search_learns_from_training_rows_alone_within_its_budget_and_replays(
    trial, method, tmp_path, capfd, monkeypatch
):
    class Listener(Lab):
        def write(self, material):
            # The stand-in cannot read MIPROv2's layout of the rows, so it is told the owners.
            return super().write(material + "".join(f" mentions the {item}, answer {OWNERS[item]}" for item in shown))

    monkeypatch.setattr(peers, "GEPA_BUDGET", {"max_metric_calls": 24})
    monkeypatch.setattr(prompt_agent, "MOST_EXPANSIONS", 3)
    shown = OWNERS if method == "mipro" else ()
    lm, rows = in_process(Listener()), {"train": tickets(12), "test": tickets(6, start=700)}
    with record(tmp_path):
        result = evaluate(trial(lm=lm, **rows), [method])
    found, requests = result.methods[method], lm.engine.requests
    assert found.correct > 1  # The task alone gets 1.
    assert not any("floor 70" in str(request) for request in requests[:-6])
    assert found.preparation.calls == len(requests) - 6
    assert len(requests) <= estimate_trial(trial(**rows), [method]).total.calls
    assert capfd.readouterr() == ("", "")
    with replay(tmp_path):
        assert evaluate(trial(lm=lm, settings=Settings(concurrency=1), **rows), [method]) == result


def test_help_lists_every_method():
    assert METHOD_NAMES.split(", ")[: len(METHODS)] == list(METHODS)


def test_shots_come_from_training_and_change_with_the_seed(trial):
    few = [prompt_of("few-shot", trial(train=tickets(30), seed=seed)) for seed in (0, 0, 1)]
    assert few[0] == few[1] != few[2]
    assert few[0].count("Question:") == 3
    many = prompt_of("many-shot", trial())
    assert all(f"Question: {row['input']}\nAnswer: {row['label']}" in many for row in tickets(6))


def test_a_tasks_own_worked_examples_are_the_shots_of_both_few_shot_methods(trial):
    given = trial(worked=WORKED)
    assert "floor 901 is broken.\nAnswer: Heron" in prompt_of("few-shot", given)
    assert "floor 901 is broken.\nLook it up.\nAnswer: Heron" in prompt_of("few-shot-cot", given)
    assert not given.lm.engine.requests


def test_only_right_chains_with_working_become_shots(trial):
    prompt = prompt_of("few-shot-cot", trial(train=tickets(24)))
    assert prompt.count("The printer") == prompt.count("that applies.\nAnswer: Falcon") == 3
    bare = evaluate(trial(lambda _: "**Answer:** Falcon"), "io,few-shot-cot").methods
    assert "no chain to show" in bare["few-shot-cot"].failure
    assert (bare["few-shot-cot"].preparation.calls, bare["io"].correct) == (6, 2)


def test_leap_samples_each_shot_fifteen_times_and_learns_from_mistakes_only(trial):
    teacher = in_process(Lab(), "stand-in/teacher")
    given = trial(worked=WORKED, teacher=teacher)
    prompt = prompt_of("leap", given)
    assert len(given.lm.engine.requests) == 45
    assert len(teacher.engine.requests) == 3
    assert RULE.findall(prompt) == [("laptop", "Heron"), ("badge", "Osprey")]
    assert prompt.count("Look it up.") == 3


def test_sampling_warms_only_a_greedy_model(trial):
    training = trial().training()
    lms = [in_process(temperature=0), in_process(model="local/tiny"), in_process(), in_process(temperature=1)]
    assert [training.sampler(lm, 1).kwargs.get("temperature") for lm in lms] == [0.7, 0.7, None, 1]


def test_prompt_agent_stops_when_there_is_no_error_to_learn_from(trial):
    result = evaluate(trial(train=tickets(8, {"printer": "Falcon"})), ["prompt-agent"])
    assert result.methods["prompt-agent"].prompt == TASK
    assert result.methods["prompt-agent"].preparation.calls == 8
    assert "found nothing better" in " ".join(result.warnings)


def test_a_teacher_that_gives_nothing_fails_its_methods_only(trial):
    result = evaluate(trial(teacher=in_process(lambda _: ""), train=tickets(2)), "io,fgt,fgt-no-process,mipro")
    assert [name for name, each in result.methods.items() if not each.failure] == ["io"]


def test_the_ablations_share_one_learning(trial):
    three = dict(list(OWNERS.items())[:3])
    given = trial(train=tickets(12, three), test=tickets(3, three, start=50), settings=Settings.of(preset="paper"))
    fgt, bare, direct = evaluate(given, "fgt,fgt-no-process,direct-combine").methods.values()
    assert bare.prompt == fgt.prompt.replace("Please give the process, not only the answer. ", "") != fgt.prompt
    merges = [request for request in given.lm.engine.requests if role_of(request) == "gather"]
    assert len(merges) == 4 + 1
    assert len(RULE.findall(merges[-1][-1]["content"])) == 12
    assert (fgt.preparation.calls, direct.preparation.calls, direct.accuracy) == (36 + 4, 36 + 1, 1)


def test_ratings_by_level_and_their_link_to_accuracy(trial):
    given = trial(train=tickets(12))
    scores = score(given)
    assert [(level.name, level.prompts, level.mean) for level in scores.levels] == [
        ("before gather", 12, 50),
        ("gather level 1", 3, 80),
        ("gather level 2", 1, 100),
        ("direct combine", 1, 100),
    ]
    assert [each.position for each in scores.tested] == ["lowest", "middle", "highest"]
    assert (scores.tested[0].rating, scores.tested[-1].accuracy) == (50, 1)
    assert scores.correlation > 0.9


def test_an_unusable_rating_is_left_out_not_counted_as_zero(trial):
    class Picky(Lab):
        def rate(self, prompt):
            return "excellent" if "printer" in prompt else 70

    scores = score(trial(Picky(), test=[]))
    assert [(level.prompts, level.mean) for level in scores.levels] == [(5, 70), (1, 70), (0, None), (0, None)]
    assert "No usable rating for 4 of 10" in scores.warnings[0]


def test_a_plain_model_rates_one_criterion_a_call(trial):
    learned = trial().training().learned()
    rater = in_process(lambda messages: "90" if "Criterion: how true" in messages[-1]["content"] else "40", "local/r")
    scores = score(trial(teacher=rater, guidebook=learned.guidebook, provenance=learned.provenance, test=[]), limit=1)
    assert (scores.levels[0].prompts, scores.levels[0].mean, scores.levels[0].criteria["correctness"]) == (1, 50, 90)


@pytest.mark.parametrize(
    ("text", "value"),
    [("85", 85), ("**72.5**", 72.5), ("Score: 90/100", 90), ("8/10", 80), ("4 out of 5", 80), ("70 - it is thin", 70)],
)
def test_ratings_are_read(text, value):
    assert read_rating(text) == value


@pytest.mark.parametrize("text", ["", "good", "101", "1000", "-5", "0-100", "80-90", "7.5-8", "12/10", "5/0"])
def test_what_is_no_rating_is_refused(text):
    with pytest.raises(BadReplyError):
        read_rating(text)
