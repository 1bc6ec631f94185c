"""On a phone, with Python running: the student sees what failed, and a right answer is right."""

import re

from playwright.sync_api import expect

from tests.book.browser.student import PATIENCE, cell_with, press, run_new_cell, sees, write

PHONE = {"width": 390, "height": 560}  # what the browser's own bars leave of a small one
CACHED = """import functools
@functools.lru_cache
def depth(n): return n and 1 + depth(n - 1)
print("tief", depth(450))
depth(-1)"""
THROUGH_C = "def endless(n): return sum(map(endless, [n]))\nendless(0)"
PRODUCTS = """import math
n = product = np.sum(np.ones(500, bool))
for _ in range(3): product *= n
ways = [n * n * n * n, n**4, product, np.prod([500] * 4), math.prod([n] * 4), np.full(4, n).prod()]
ways += [np.full(1, n * n) @ np.full(1, n * n), (np.full(1, n) ** 4)[0]]
alias = array = np.arange(3)
array *= 2
print({int(way) for way in ways}, repr(alias * 2), datasets.mnist()[1][1][:3])"""
STYLE = "(node) => getComputedStyle(node).backgroundColor"


def test_a_failure_is_in_view_and_python_outlives_it(student):
    page = student.open("blatt1")
    page.set_viewport_size(PHONE)
    sees(page, "Python ist bereit")
    assert page.locator(".jp-WindowedPanel-outer").bounding_box()["y"] < 150
    given, answer = cell_with(page, "import numpy"), cell_with(page, "def recall")
    assert len({cell.locator(".jp-InputArea-editor").evaluate(STYLE) for cell in (given, answer)}) == 2

    write(cell_with(page, "def precision"), "np.arange(3) * np.arange(2)")
    page.get_by_role("menuitem", name="Kernel").click()
    page.get_by_role("menuitem", name="alle Zellen ausführen").click()
    page.locator(".jp-Dialog .jp-mod-accept").click()
    sees(page, "bei der rot markierten Zelle angehalten")
    stopped = page.locator(".stopped-here .jp-OutputArea")
    expect(stopped).to_contain_text("broadcast")
    expect(stopped).not_to_contain_text("browser_integers")
    expect(stopped).to_be_in_viewport(ratio=0.99, timeout=PATIENCE)

    write(cell_with(page, "def to_labels"), "def to_labels(outputs, threshold): return 7")
    page.keyboard.press("Shift+Enter")
    expect(cell_with(page, "def to_labels").locator(".jp-InputPrompt")).to_contain_text(
        re.compile(r"\d"), timeout=PATIENCE
    )
    page.keyboard.press("Shift+Enter")
    test = cell_with(page, "selfcheck.returns(to_labels")
    expect(page.locator("#notice-stopped")).to_have_count(0)
    sees(test, "Zum Nachlesen")
    expect(test.locator(".jp-OutputArea")).to_be_in_viewport(ratio=0.99, timeout=PATIENCE)
    assert test.locator("pre").first.evaluate("(node) => getComputedStyle(node).wordBreak") == "normal"

    output = run_new_cell(page, CACHED)
    sees(output, "maximum recursion depth")
    sees(output, "tief 450")
    sees(run_new_cell(page, PRODUCTS), f"{{{500**4}}} array([0, 4, 8]) [7 2 1]")
    run_new_cell(page, THROUGH_C)
    sees(page, "abgestürzt und startet neu")
    press(page, "Zur Zelle")
    expect(page.locator(".stopped-here")).to_contain_text("sum(map(")
    sees(page, "Python ist bereit")
    sees(run_new_cell(page, "print('wieder' * 2)"), "wiederwieder")
