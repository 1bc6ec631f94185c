"""Operates the figures on the built site and holds what they show to evalkit."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from docutils import nodes
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier

import evalkit
from coursekit.book import figures
from evalkit import datasets
from evalkit.plots import _bundle, number, percent
from evalkit.plots.style import COLORS
from tests.book.support import PHONE, box_once_drawn

CHAPTER = {
    "corona": "04-recall-precision-accuracy",
    "classes": "07-keras-zehn-klassen",
    "folds": "08-kreuzvalidierung",
    "threshold": "09-roc-und-auc",
    "costs": "10-schwellenwahl",
    "uncertainty": "12-unsicherheit",
    "learning": "14-lernkurven",
    "fairness": "16-gruppen",
}
TOUCH_PHONE = {"viewport": PHONE, "has_touch": True, "is_mobile": True}


@pytest.fixture
def open_figure(visit):
    def open_(kind, **options):
        figure = visit(f"chapters/{CHAPTER[kind]}.html", **options).locator(f'[data-figure="{kind}"]')
        figure.evaluate("figure => figure.scrollIntoView({block: 'center', behavior: 'instant'})")
        return figure

    return open_


def spaced(text):
    return " ".join(text.split())


def shown(figure, name):
    return [spaced(text) for text in figure.locator(f'[data-value="{name}"]').all_text_contents()]


def assert_shows(figure, **expected):
    actual = {name: shown(figure, name.replace("_", "-")) for name in expected}
    assert actual == {name: [spaced(text)] for name, text in expected.items()}


def assert_shows_outcomes(figure, y_true, y_pred, **metrics):
    counts = evalkit.counts(y_true, y_pred)._asdict()
    assert_shows(figure, **{name: number(count) for name, count in counts.items()})
    assert_shows(figure, **{name: percent(metric(y_true, y_pred)) for name, metric in metrics.items()})


def slide(figure, label, text):
    """Finds the stop that a slider announces as `text`, and steps onto it with an arrow key."""
    slider = figure.get_by_role("slider", name=label)
    stop = slider.evaluate(
        """(input, text) => {
          const read = (german) => parseFloat(german.replaceAll(".", "").replace(",", "."));
          let [low, high] = [0, Number(input.max)];
          while (low < high) {
            input.value = (low + high) >> 1;
            input.dispatchEvent(new Event("input"));
            if (read(input.ariaValueText) < read(text)) low = input.valueAsNumber + 1;
            else high = input.valueAsNumber;
          }
          return low;
        }""",
        text,
    )
    slider.fill(str(stop - 1 if stop else 1))
    slider.press("ArrowRight" if stop else "ArrowLeft")
    assert spaced(slider.get_attribute("aria-valuetext")) == text


def point_on(chart, share):
    box = chart.bounding_box()
    return {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}


def chosen_threshold(figure):
    return float(figure.get_by_role("slider").get_attribute("aria-valuetext").replace(",", "."))


def test_library_and_extension_agree_on_the_mime_type():
    assert figures.MIME_TYPE == _bundle.MIME_TYPE


def test_a_label_stays_text_in_the_page():
    data = {"labels": ["</script><!--"]}
    carrier = nodes.container(figure_payload=json.dumps({"kind": "classes", "colors": COLORS, "data": data}))
    output = nodes.container("", nodes.container("", nodes.image()), nodes.container("", carrier))
    figures.wrap_pictures(None, output)
    script = output.astext().split('<script type="application/json">')[1].removesuffix("</script></div>")
    assert "<" not in script
    assert json.loads(script) == data


def test_numbers_are_rounded_as_in_the_prose(open_figure):
    page = open_figure("corona").page
    shares = [part / total for total in (7, 16, 32, 80, 400) for part in range(total + 1)]
    in_browser = page.evaluate(
        "all => all.map(x => [Figures.percent(x), Figures.number(x * 5000, 2)])", shares
    )
    assert [[spaced(a), b] for a, b in in_browser] == [
        [spaced(percent(x)), number(x * 5000, 2)] for x in shares
    ]


def test_corona(open_figure):
    figure = open_figure("corona")
    for rates in [("0,1", "80", "97"), ("10", "80", "97"), ("5", "29", "99,9"), ("100", "1", "0")]:
        for label, rate in zip(["Prävalenz", "Sensitivität", "Spezifität"], rates, strict=True):
            slide(figure, label, f"{rate} %")
        prevalence, sensitivity, specificity = (Fraction(rate.replace(",", ".")) / 100 for rate in rates)
        ill = int(1000 * prevalence)
        tp, tn = (math.floor(x + Fraction(1, 2)) for x in (ill * sensitivity, (1000 - ill) * specificity))
        sizes = {"tp": tp, "fn": ill - tp, "fp": 1000 - ill - tn, "tn": tn}
        y_true, y_pred = (np.repeat(labels, list(sizes.values())) for labels in ([1, 1, 0, 0], [1, 0, 1, 0]))
        assert_shows_outcomes(figure, y_true, y_pred, precision=evalkit.precision, accuracy=evalkit.accuracy)
        hits = prevalence * sensitivity
        assert_shows(figure, exact=percent(float(hits / (hits + (1 - prevalence) * (1 - specificity)))))
        assert {key: figure.locator(f".crowd .{key}").get_attribute("d").count("M") for key in sizes} == sizes


def test_zero_by_zero_is_undefined(open_figure):
    figure = open_figure("corona")
    slide(figure, "Sensitivität", "0 %")
    slide(figure, "Spezifität", "100 %")
    assert_shows(figure, precision="undefiniert", exact="undefiniert")


def test_threshold(open_figure):
    figure = open_figure("threshold")
    y, scores = datasets.mnist_scores("five")
    images = datasets.mnist()[1][0]
    for threshold in (0, 0.07, 0.5, 0.93):
        slide(figure, "Schwelle", number(threshold, 2))
        y_pred = scores >= threshold
        metrics = {"recall": evalkit.recall, "precision": evalkit.precision, "accuracy": evalkit.accuracy}
        assert_shows_outcomes(figure, y, y_pred, fpr=lambda *both: 1 - evalkit.specificity(*both), **metrics)
        point = [float(figure.locator(".point").get_attribute(f"data-{rate}")) for rate in ("fpr", "tpr")]
        assert point == pytest.approx([1 - evalkit.specificity(y, y_pred), evalkit.recall(y, y_pred)])
        nearest = [*np.sort(scores[~y_pred])[::-1][:4], *np.sort(scores[y_pred])[:4]]
        assert scores[assert_pictures(figure, images)].tolist() == nearest


def assert_pictures(figure, images):
    """Every picture is the image that it claims to be. Returns their indices."""
    drawn = "canvas => canvas.getContext('2d').getImageData(0, 0, 1, 1).data[3]"
    figure.page.wait_for_function(drawn, arg=figure.locator("canvas").last.element_handle())
    pictures = figure.locator("canvas").evaluate_all(
        """all => all.map(canvas => [
          Number(canvas.dataset.index),
          canvas.getContext("2d").getImageData(0, 0, 28, 28).data.filter((_, i) => i % 4 === 0).join(),
        ])"""
    )
    for index, pixels in pictures:
        assert np.abs(255 - np.array(pixels.split(","), dtype=int) - images[index].ravel()).max() <= 9
    return [index for index, _ in pictures]


def test_threshold_follows_the_mouse(open_figure):
    figure = open_figure("threshold")
    y, scores = datasets.mnist_scores("five")
    mouse, histogram = figure.page.mouse, figure.locator(".draggable")
    mouse.move(**point_on(histogram, 0.5))
    mouse.down()
    mouse.move(**point_on(histogram, 0.25), steps=3)
    mouse.up()
    mouse.move(**point_on(histogram, 0.9))
    assert 0.15 < chosen_threshold(figure) < 0.3
    assert_shows_outcomes(figure, y, scores >= chosen_threshold(figure))
    grip = box_once_drawn(figure, ".grip")
    assert grip["x"] + grip["width"] / 2 == pytest.approx(point_on(histogram, 0.25)["x"], abs=5)


def test_threshold_follows_a_finger_unless_it_scrolls(open_figure):
    figure = open_figure("threshold", **TOUCH_PHONE)
    y, scores = datasets.mnist_scores("five")
    session = figure.page.context.new_cdp_session(figure.page)

    def swipe(share, right, down):
        start = point_on(figure.locator(".draggable"), share)
        for step in range(6):
            point = {"x": start["x"] + step * right / 5, "y": start["y"] + step * down / 5}
            event = {"type": "touchMove" if step else "touchStart", "touchPoints": [point]}
            session.send("Input.dispatchTouchEvent", event)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(0.5, right=100, down=0)
    dragged_to = chosen_threshold(figure)
    assert dragged_to > 0.7
    assert_shows_outcomes(figure, y, scores >= dragged_to)
    swipe(0.2, right=0, down=-80)
    assert chosen_threshold(figure) == dragged_to


def test_classes(open_figure):
    figure = open_figure("classes", **TOUCH_PHONE)
    y, scores = datasets.mnist_scores("digits")
    matrix = np.array(figure.locator("td button").all_text_contents(), dtype=int).reshape(10, 10)
    # The chapter trains its own network, which another CPU may leave a few images away from the shipped one.
    assert matrix == pytest.approx(evalkit.confusion_matrix(y, scores.argmax(axis=1)), abs=5)

    figure.get_by_role("button", name="tatsächlich 4, vorhergesagt 9").tap()
    assert_shows(figure, count=f"{matrix[4, 9]} Bilder")
    assert y[assert_pictures(figure, datasets.mnist()[1][0])].tolist() == [4] * min(matrix[4, 9], 56)

    actual, predicted = np.divmod(np.repeat(np.arange(100), matrix.ravel()), 10)
    metrics = {"recall": evalkit.recall, "precision": evalkit.precision}
    figure.get_by_role("button", name="8 gegen den Rest").last.tap()
    assert_shows_outcomes(figure, actual == 8, predicted == 8, **metrics)
    figure.page.keyboard.press("ArrowUp")
    assert_shows_outcomes(figure, actual == 7, predicted == 7, **metrics)
    figure.page.keyboard.press("ArrowRight")
    expect(figure.get_by_role("status")).to_contain_text("tatsächlich 7, vorhergesagt 0")
    expect(figure.locator("button[tabindex='0']")).to_be_focused()  # the whole matrix is one tab stop


def test_folds(open_figure):
    figure = open_figure("folds")
    x, y = datasets.spambase()
    distinct = np.sort(np.unique(x, axis=0, return_index=True)[1])
    y = np.delete(y[distinct], np.s_[::5])  # the chapter drops twins and sets every fifth mail aside

    def assert_mixes(folds):
        tests = [y[test] for _, test in folds]
        assert shown(figure, "fold-count") == [f"{number(t.sum())} von {number(len(t))}" for t in tests]
        assert shown(figure, "fold-share") == [spaced(percent(t.mean())) for t in tests]
        assert_shows(figure, all_share=percent(y.mean()), lowest=percent(min(t.mean() for t in tests)))

    for k in (2, 7, 10):
        slide(figure, "Anzahl der Folds", str(k))
        for shuffle in (False, True):
            figure.get_by_label("mischen").set_checked(shuffle)
            figure.get_by_label("stratifizieren").uncheck()
            assert_mixes(evalkit.kfold(len(y), k, shuffle=shuffle))
            figure.get_by_label("stratifizieren").press("Space")
            assert_mixes(evalkit.stratified_kfold(y, k, shuffle=shuffle))
    figure.get_by_label("stratifizieren").uncheck()
    figure.get_by_role("button", name="neu mischen").click()
    assert_mixes(evalkit.kfold(len(y), 10, seed=1))


def test_costs(open_figure):
    figure = open_figure("costs")
    y, scores = datasets.mnist_scores("five", "choose")
    thresholds = [np.inf, *np.unique(scores[y == 1])[::-1]]  # only a positive's score can be the cheapest
    outcomes = [evalkit.counts(y, scores >= threshold) for threshold in thresholds]
    usual = evalkit.counts(y, scores >= 0.5)

    for cost_fp, cost_fn in [(1, 1), (1, 20), (7, 3), (10, 1), (1, 50), (1, 100)]:
        slide(figure, "Fehlalarm", str(cost_fp))
        slide(figure, "übersehen", str(cost_fn))
        best = int(np.argmin([cost_fp * counts.fp + cost_fn * counts.fn for counts in outcomes]))
        (typed,) = shown(figure, "best-threshold")
        assert evalkit.counts(y, scores >= float(typed.replace(",", "."))) == outcomes[best]
        for row, counts in {"best": outcomes[best], "usual": usual}.items():
            values = {"fp": counts.fp, "fn": counts.fn, "cost": cost_fp * counts.fp + cost_fn * counts.fn}
            assert_shows(figure, **{f"{row}_{name}": number(value) for name, value in values.items()})


def test_uncertainty(open_figure):
    figure = open_figure("uncertainty")
    for successes, n in [(28, 32), (2800, 3200), (0, 20), (10, 10), (5000, 10_000)]:
        slide(figure, "Testfälle", number(n))
        slide(figure, "Anteil", spaced(percent(successes / n)))
        low, high = evalkit.wilson_interval(successes, n)
        assert_shows(
            figure, count=f"{number(successes)} von {number(n)}", width=number(100 * (high - low), 1)
        )
        assert_shows(figure, low=percent(low), high=percent(high))


def assert_shows_tree(figure, rules, size):
    """Trains chapter 14's trees again."""
    x, y = datasets.spambase()
    rows = np.random.default_rng(0).permutation(np.unique(x, axis=0, return_index=True)[1])[:3200]
    x, y, rng = np.log1p(x[rows]), y[rows], np.random.default_rng(0)
    errors = []
    for train, held_out in evalkit.stratified_kfold(y, 5):
        train = rng.permutation(train)[:size]
        tree = DecisionTreeClassifier(max_leaf_nodes=rules, random_state=0).fit(x[train], y[train])
        errors.append([1 - tree.score(x[part], y[part]) for part in (train, held_out)])
    train, validation = np.transpose(errors)
    assert_shows(figure, train=percent(train.mean()), validation=percent(validation.mean()))
    assert_shows(figure, lowest=percent(validation.min()), highest=percent(validation.max()))


def test_learning(open_figure):
    figure = open_figure("learning")
    for rules, size in [(2, 2560), (256, 40), (16, 640)]:
        slide(figure, "Regeln", number(rules))
        slide(figure, "Trainingsbeispiele", number(size))
        assert_shows_tree(figure, rules, size)
        for mark in (".point.hollow", ".point:not(.hollow)"):  # both charts mark the same setting
            left, right = (point.get_attribute("cy") for point in figure.locator(mark).all())
            assert left == right


def test_learning_follows_a_tap_on_either_chart(open_figure):
    figure = open_figure("learning", **TOUCH_PHONE)
    by_size, by_capacity = figure.locator(".draggable").all()
    figure.page.touchscreen.tap(**point_on(by_size, 0.97))
    figure.page.touchscreen.tap(**point_on(by_capacity, 0.12))
    assert_shows_tree(figure, rules=2, size=2560)


@pytest.mark.parametrize(
    ("a", "b", "equal", "verdict"),
    [
        ((20, 80, 5), (50, 80, 5), "recall fpr", "Ungleich bleibt: Precision"),
        ((20, 80, 5), (50, 80, 20), "recall precision", "Ungleich bleibt: FPR"),
        ((20, 80, 5), (50, 20, 5), "fpr precision", "Ungleich bleibt: Recall"),
        ((20, 80, 5), (90, 33, 5), "fpr", "Noch ungleich: Recall, Precision"),
        ((30, 80, 5), (30, 80, 5), "recall fpr precision", "auch die Prävalenz gleich"),
        ((20, 80, 0), (50, 80, 0), "recall fpr precision", "nie einen Fehlalarm"),
        ((20, 0, 5), (50, 0, 5), "recall fpr precision", "keinen einzigen Positiven"),
    ],
)
def test_fairness(open_figure, a, b, equal, verdict):
    figure = open_figure("fairness")
    for group, percents in {"a": a, "b": b}.items():
        for label, share in zip(["Prävalenz", "Recall", "FPR"], percents, strict=True):
            slide(figure, f"{label} {group.upper()}", f"{share} %")
        prevalence, recall, fpr = percents
        ill, healthy = 10 * prevalence, 1000 - 10 * prevalence
        y_true = np.repeat([1, 0], [ill, healthy])
        y_pred = np.r_[100 * np.arange(ill) < recall * ill, 100 * np.arange(healthy) < fpr * healthy]
        values = {name: number(count) for name, count in evalkit.counts(y_true, y_pred)._asdict().items()}
        values["recall"] = percent(evalkit.recall(y_true, y_pred))
        values["fpr"] = percent(1 - evalkit.specificity(y_true, y_pred))
        values["precision"] = percent(evalkit.precision(y_true, y_pred))
        assert_shows(figure, **{f"{group}_{name}": text for name, text in values.items()})
    states = {name: "gleich" if name in equal else "ungleich" for name in ("recall", "fpr", "precision")}
    assert_shows(figure, **states)
    expect(figure.get_by_role("status")).to_contain_text(verdict)


def test_an_undefined_precision_is_neither_equal_nor_unequal(open_figure):
    figure = open_figure("fairness")
    slide(figure, "Recall A", "0 %")
    slide(figure, "FPR A", "0 %")
    assert_shows(figure, a_precision="undefiniert", precision="offen")


@pytest.mark.parametrize("kind", CHAPTER)
def test_on_a_phone_light_and_dark_and_in_print(open_figure, kind):
    figure = open_figure(kind, **TOUCH_PHONE)
    page, picture, live = figure.page, figure.locator("img"), figure.locator(".live")
    assert (picture.is_visible(), live.is_visible()) == (False, True)
    assert figure.evaluate("figure => figure.style.getPropertyValue('--tp')") == COLORS["tp"]

    for scheme, key in [("light", "Home"), ("dark", "End")]:
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        for control in figure.locator("input[type=range], button[tabindex='0']").all():
            control.press(key)
        assert live.evaluate("box => box.scrollWidth <= box.clientWidth")
        assert live.evaluate("box => box.getBoundingClientRect().right") <= PHONE["width"]
        assert "NaN" not in live.inner_html()
        # Preloading would fetch the style sheets again, which file:// forbids.
        audit = Axe().run(page, context=".explore", options={"preload": False, "resultTypes": ["violations"]})
        assert [(found["id"], found["nodes"][0]["html"]) for found in audit.response["violations"]] == []

    page.emulate_media(media="print")
    assert (picture.is_visible(), live.is_visible()) == (True, False)
    assert len(picture.get_attribute("alt").split()) > 5


def test_shows_its_picture_without_javascript(browser, site):
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        page = context.new_page()
        page.goto(f"{site.as_uri()}/chapters/{CHAPTER['corona']}.html")
        assert page.locator(".explore img").is_visible()
        assert page.locator(".explore .live").count() == 0
