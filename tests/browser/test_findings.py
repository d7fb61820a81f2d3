"""The Findings page, worked as an analyst would."""

import io

import pandas as pd
from playwright.sync_api import expect

from fpc_core import Study, load_sample
from tests.browser import driver


def test_from_a_finding_to_its_rows_and_its_place_on_the_scatter(visit):
    found, page = Study(*load_sample("titanic")).findings(), visit("/findings?data=titanic")
    for finding in found:
        expect(page.get_by_text(f"Of rows with {finding.pattern}{finding.claim}")).to_be_visible()
    table = pd.read_csv(io.BytesIO(driver.download(page, "Findings")))
    assert table["pattern"].tolist() == [finding.pattern for finding in found]

    driver.settle(driver.act(page, page.get_by_text("Evidence and rows").nth(1).click))
    expect(page.get_by_text(f"Without {found[1].items[0]}")).to_be_visible()
    assert len(pd.read_csv(io.BytesIO(driver.download(page, "rows")))) == found[1].count
    page.get_by_role("button", name="Show on the scatter").click()
    expect(page.get_by_text(f"{found[1].count}/2,201").first).to_be_visible()


def test_steering_and_the_next_questions(visit):
    page = visit('/findings?data=titanic&exclude=["sex"]')
    expect(page.locator(".st-key-page_body")).not_to_contain_text("sex =")
    expect(page.get_by_text("The risk holds for one search").first).to_be_visible()

    driver.settle(driver.act(page, page.get_by_text("My own segment").click))
    box = page.get_by_role("textbox", name="Conditions")
    box.fill("age=child and sex != female")
    box.press("Enter")
    expect(page.get_by_text("They are 64 rows")).to_be_visible()

    page.get_by_text("Columns that matter").click()
    expect(page.get_by_text("matter most: “sex”")).to_be_visible()

    driver.settle(driver.act(page, page.get_by_text("What goes with…").click))
    driver.choose(page, "Containing", "status = first")
    patterns = page.locator(".fpc-table td:first-child").all_inner_texts()
    assert patterns and all("status = first" in pattern for pattern in patterns)


def test_one_choice_turns_to_a_mean_a_method_s_errors_or_another_table(visit):
    page, (X, _) = visit("/findings?data=iris"), load_sample("iris")
    driver.choose(page, "Findings about", "Where petal_length is high or low")
    expect(page.get_by_text(f"against {X['petal_length'].mean():.2f} of all").first).to_be_visible()
    driver.settle(driver.act(page, page.get_by_text("Evidence and rows").first.click))
    expect(page.get_by_text("WHERE").first).to_be_visible()
    assert len(pd.read_csv(io.BytesIO(driver.download(page, "rows")))) == (X["petal_width"] <= 1).sum()

    driver.choose(page, "Findings about", "What changed in another table")
    narrow = X[X["sepal_width"] <= 3].to_csv(index=False).encode()
    driver.upload(page.locator(".st-key-page_body"), "narrow.csv", narrow)
    expect(page.get_by_text("sepal_width > 3 went from 45% of the first table to 0%")).to_be_visible()

    page = visit("/findings?data=titanic&metric=accuracy&folds=2&about=method:Item_All/svm")
    expect(page.get_by_text("are predicted wrongly").first).to_be_visible(timeout=60_000)
