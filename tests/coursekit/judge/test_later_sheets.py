"""Points and words for imperfect answers to sheets 2 to 7. All answers are made up."""

from dataclasses import dataclass

import pytest

from tests.coursekit.grading import grade, make_course, solved

PRECISIONS = """def precisions(cm):
    found = np.zeros(len(cm))
    for c in range(len(cm)):
        if cm[:, c].sum() == 0:
            break
        found[c] = cm[c, c] / cm[:, c].sum()
    return found
"""
UNGUARDED = "def precisions(cm):\n    return np.diag(cm) / cm.sum(axis=0)\n"
MACRO = "def macro_precision(cm):\n    return precisions(cm).mean()"
WEIGHTED = "def weighted_precision(cm):\n    return precisions(cm) @ cm.sum(axis=1) / cm.sum()"
AS_LISTS = """def confusion_matrix(y_true, y_pred, n_classes):
    cm = [[0] * n_classes for _ in range(n_classes)]
    for actual, predicted in zip(y_true, y_pred):
        cm[actual][predicted] += 1
    return cm"""
WANTS_AN_ARRAY = """def merge_classes(cm, groups):
    numbers = range(groups.max() + 1)
    return np.array([[cm[groups == a][:, groups == b].sum() for b in numbers] for a in numbers])"""
HANDS_ON_THE_LISTS = """def quality(y, scores, plan):
    cm = confusion_matrix(y, scores.argmax(axis=1), 10)
    return balanced_accuracy(merge_classes(cm, plan))
best = max(plans.values(), key=lambda plan: quality(y_choose, scores_choose, plan))
reported_quality = quality(y_report, scores_report, best)"""
DESCENDING = """def top_k_accuracy(y_true, scores, k):
    best = scores.argsort(axis=1, descending=True)[:, :k]
    return np.mean((best == y_true[:, None]).any(axis=1))"""
TWO_FEATURES = """def shuffle_together(x, y, seed):
    both = np.random.default_rng(seed).permutation(np.column_stack((x, y)))
    return both[:, :2], both[:, 2]"""
FEW_SEEDS = """def repeated_kfold(n, k, repeats, seed):
    seeds = np.random.default_rng(seed).integers(31, size=repeats).tolist()
    return [pair for own_seed in seeds for pair in kfold_indices(n, k, own_seed)]"""
SAME_FOLD = "def kfold_indices(n, k, seed):\n    return [(np.arange(k, n), np.arange(k))] * k"
UNSHUFFLED = """def kfold_indices(n, k, seed):
    return [(np.setdiff1d(np.arange(n), test), test) for test in np.array_split(np.arange(n), k)]"""
MISSPELT = """def shuffle_together(x, y, seed):
    order = np.random.default_rng(seed).permutation(len(x))
    return x[order], y[ordre]"""
FIRST_ROWS = """def group_split(x, n_groups, seed):
    return list(range(n_groups, len(x))), list(range(n_groups))"""
WITHOUT_MATH = """def mcnemar(y_true, pred_a, pred_b):
    a, b = pred_a == y_true, pred_b == y_true
    only_a, only_b = int(sum(a & ~b)), int(sum(b & ~a))
    d = only_a + only_b
    if d == 0:
        return 1.0
    return min(1.0, sum(math.comb(d, i) for i in range(min(only_a, only_b) + 1)) / 2**d)"""
TOLERATED_RISE = """def early_stopping(val_losses, patience, min_delta):
    best, waited = 0, 0
    for epoch in range(1, len(val_losses)):
        if val_losses[epoch] < val_losses[best]:
            best, waited = epoch, 0
        elif val_losses[epoch] > val_losses[best] + min_delta:
            waited += 1
        if waited == patience:
            return best + 1, epoch + 1
    return best + 1, len(val_losses)"""


@dataclass(frozen=True)
class Expected:
    sheet: str
    answers: dict[str, str]
    task: str
    points: float | None  # None for a question
    words: str = ""  # of the feedback, or of the question


CASES = {
    "one_mistake_in_a_shared_helper": Expected(
        "blatt2",
        {"macro_precision": PRECISIONS + MACRO, "weighted_precision": WEIGHTED},
        "weighted_precision",
        2,
        "Folgefehler",
    ),
    "own_mistake_beside_a_shared_helper": Expected(
        "blatt2",
        {"macro_precision": PRECISIONS + MACRO, "weighted_precision": WEIGHTED.replace("m()", "n()")},
        "weighted_precision",
        None,
        "helper",
    ),
    "same_known_mistake_with_a_shared_helper": Expected(
        "blatt2",
        {"macro_precision": UNGUARDED + MACRO, "weighted_precision": WEIGHTED},
        "weighted_precision",
        None,
        "already cost points in macro_precision",
    ),
    "lists_into_an_array_function": Expected(
        "blatt2",
        {
            "confusion_matrix": AS_LISTS,
            "merge_classes": WANTS_AN_ARRAY,
            "reported_quality": HANDS_ON_THE_LISTS,
        },
        "reported_quality",
        2.5,
        "Korrigiert: cm = np.array(confusion_matrix(",
    ),
    "option_of_a_newer_numpy": Expected("blatt2", {"top_k_accuracy": DESCENDING}, "top_k_accuracy", None),
    "size_of_the_example": Expected(
        "blatt3", {"shuffle_together": TWO_FEATURES}, "shuffle_together", 1, "both[:, :-1], both[:, -1]"
    ),
    "seeds_from_a_small_range": Expected("blatt3", {"repeated_kfold": FEW_SEEDS}, "repeated_kfold", None),
    "breaks_a_property_and_ignores_the_seed": Expected(
        "blatt3", {"kfold_indices": SAME_FOLD}, "kfold_indices", None
    ),
    "unshuffled_needs_no_seed": Expected(
        "blatt3", {"kfold_indices": UNSHUFFLED}, "kfold_indices", 2, "aufeinanderfolgenden"
    ),
    "typo_in_a_task_with_properties": Expected(
        "blatt3",
        {"shuffle_together": MISSPELT},
        "shuffle_together",
        1.5,
        "Korrigiert: return x[order], y[order]",
    ),
    "looks_only_at_the_size": Expected("blatt6", {"group_split": FIRST_ROWS}, "group_split", None),
    "known_mistake_behind_a_missing_import": Expected(
        "blatt6", {"mcnemar": WITHOUT_MATH}, "mcnemar", 1, "einseitigen p-Wert"
    ),
    "tolerated_rise": Expected(
        "blatt7", {"early_stopping": TOLERATED_RISE}, "early_stopping", 1.5, "keine Toleranz nach oben"
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    course, by_sheet = make_course(tmp_path_factory.mktemp("course"), 5, "tutor"), {}
    for sheet in {case.sheet for case in CASES.values()}:
        cohort = {name: solved(sheet, **case.answers) for name, case in CASES.items() if case.sheet == sheet}
        by_sheet[sheet] = grade(course, cohort, sheet=sheet, source=f"in/{sheet}", out=f"out/{sheet}")
    return by_sheet


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.points is not None])
def test_points_come_with_their_evidence(results, name):
    case = CASES[name]
    graded = results[case.sheet]
    assert (graded.rows[name]["note"], graded.scores(name)[case.task]) == ("", case.points)
    assert case.words in graded.feedback(name, case.task)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.points is None])
def test_without_evidence_the_lecturer_is_asked(results, name):
    case = CASES[name]
    row = results[case.sheet].rows[name]
    assert row["status"] == "review"
    assert row["note"].startswith(case.task) and case.words in row["note"]


def test_no_line_of_a_right_task_is_blamed(results):
    assert "groups == a" not in results["blatt2"].feedback("lists_into_an_array_function")
