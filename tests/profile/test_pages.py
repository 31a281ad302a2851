"""The report's page and the dashboard, in headless Chromium."""

import json
import re

import pytest

from onepath_bench.browser import chromium, why_no_browser
from workbench import HOSTILE_NAME, READ, WRITE

if reason := why_no_browser():
    pytest.skip(reason, allow_module_level=True)

from playwright.sync_api import expect

expect.set_options(timeout=60_000)
CLOSING_TAGS = "</script><script>window.ran=1</script>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """Whatever the test does, no script fails or is injected, and nothing else is fetched."""
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    faults, fetched = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: fetched.append(request.url))
    yield page
    assert faults == []
    assert page.evaluate("window.ran") is None
    assert page.locator("main script, main img").count() == 0
    assert [url for url in fetched if not url.startswith(fetched[0].split("#")[0])] == []
    page.close()


@pytest.fixture
def eventful(bench):
    """Runs a batch with copies, hot data, advice, a failure, and markup in every text."""
    bench.simulate("link=0.05")
    bench.tables(3, 20_000)
    bench.write(f"in/{HOSTILE_NAME}", "x 1")
    bench.write(f"in/{CLOSING_TAGS}.tab", f"x {CLOSING_TAGS}")
    bench.write(f"in/{CLOSING_TAGS}.txt", "x" + " 1" * 50_000)
    reference = {"op": "table.read", "id": "<img src=x>", "path": f"in/{CLOSING_TAGS}.txt"}
    bench.pipeline(
        READ, reference, {"op": "table.offset", "inputs": ["own", reference["id"]]}, WRITE
    )
    return bench.report("--pinning=off", "--history=runs", status=1)


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def open_page(bench, page, *reports):
    bench.onepath("report", *reports, "--html=page.html")
    page.goto((bench.folder / "page.html").as_uri())


def widths_of(marks):
    return marks.evaluate_all("marks => marks.map(mark => mark.getBoundingClientRect().width)")


def check_run_view(page, report):
    expect(card(page, "Failures")).to_contain_text(f"in/{CLOSING_TAGS}.tab")
    expect(card(page, "Slowest jobs")).to_contain_text(HOSTILE_NAME)
    expect(card(page, "Hot data")).to_contain_text(f"in/{CLOSING_TAGS}.txt: x")
    expect(card(page, "Steps")).to_contain_text("table.read '<img src=x>'")
    expect(card(page, "Bottleneck and recommendations")).to_contain_text("leave out --pinning off")
    expect(card(page, "Bandwidth")).to_contain_text("Of the link's 0.05 GB/s")

    (whole,) = widths_of(card(page, "Phases").locator("svg"))
    drawn = [100 * width / whole for width in widths_of(card(page, "Phases").locator("rect"))]
    assert drawn == pytest.approx(list(report["phases_pct"].values()), abs=0.5)
    for chart, phase in [("Timeline", p) for p in report["phases_pct"]] + [("Bandwidth", "upload")]:
        bars = widths_of(page.get_by_role("img", name=f"{chart}: {phase}").locator("rect"))
        assert min(bars) > 0
        assert len(bars) == pytest.approx(
            sum(ms > 0 for ms in report["timeline"][f"{phase}_ms"]), abs=2
        )


def test_the_page_draws_the_reports_figures_and_users_text_stays_text(bench, page, eventful):
    open_page(bench, page, "r.json")
    check_run_view(page, eventful)


@pytest.mark.usefixtures("eventful")
def test_the_page_follows_the_colour_scheme_and_fits_a_phone(bench, page):
    open_page(bench, page, "r.json")
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    for scheme, is_dark in (("light", False), ("dark", True)):
        page.emulate_media(color_scheme=scheme)
        colours = page.evaluate(
            "(s => [s.backgroundColor, s.color])(getComputedStyle(document.body))"
        )
        paper, ink = (int(re.findall(r"\d+", colour)[1]) for colour in colours)
        assert (ink - paper if is_dark else paper - ink) > 150


def test_a_run_in_which_nothing_happened_has_a_page(bench, page):
    bench.tables(1)
    bench.report("--shard=1/2", "--tracking=off")
    open_page(bench, page, "r.json")
    expect(card(page, "Jobs")).to_contain_text("No jobs")
    assert "NaN" not in page.locator("main").inner_html()


@pytest.mark.usefixtures("eventful")
def test_several_reports_are_compared_and_each_has_its_view(bench, page):
    bench.report("--backend=cpu", name="<b>.json", status=1)
    open_page(bench, page, "r.json", "<b>.json")
    expect(card(page, "Comparison").get_by_role("row", name="Uploaded")).to_contain_text("100% 0 B")
    page.get_by_role("link", name="<b>.json").click()
    expect(card(page, "Bandwidth")).to_contain_text("Nothing was copied")


def test_many_jobs_can_be_searched_sorted_and_paged(bench, page):
    bench.tables(1)
    report = bench.report()
    del report["totals"]
    (job,) = report["jobs"]
    report["jobs"] = [job | {"input": f"{i}.tab", "items": i * 7 % 5000} for i in range(5000)]
    bench.write("r.json", json.dumps(report))
    open_page(bench, page, "r.json")
    jobs = card(page, "Jobs")
    expect(jobs.locator("tbody tr")).to_have_count(50)
    jobs.get_by_role("button", name="Next").click()
    expect(jobs.get_by_role("status")).to_have_text("51 to 100 of 5,000")
    jobs.get_by_role("button", name="Items").click()
    expect(jobs.locator("tbody tr").first).to_contain_text("4,999")
    jobs.get_by_role("searchbox").fill("321.TAB")
    expect(jobs.get_by_role("status")).to_have_text("1 to 5 of 5")


def test_a_live_run_advances_and_then_joins_the_trends(bench, page):
    page.goto(bench.start_dashboard())
    running = card(page, "Running")
    expect(running).to_contain_text("Nothing is running")
    bench.start_gated_run(3)
    for job in range(3):
        expect(running).to_contain_text(f"{job} of 3 jobs")
        assert running.locator("progress").evaluate("bar => bar.value") >= job * 33
        bench.let_pass(job)
    expect(running).to_contain_text("Nothing is running")
    expect(page.get_by_role("img", name="Items a second").locator("rect")).to_have_count(1)


def test_the_dashboard_shows_a_run_and_any_two_side_by_side(bench, page, eventful):
    for backend in ("sim", "cpu"):
        bench.run("--history=runs", f"--backend={backend}", status=1)
    bench.write("runs/run-20300101T000000.000Z-00000000.json", '{"version": 1, "state": "<img>"}')
    page.goto(bench.start_dashboard())
    expect(card(page, "Entries that cannot be read")).to_contain_text('not "<img>"')
    columns = page.get_by_role("img", name="Wall time").locator("a")
    expect(columns).to_have_count(3)
    columns.first.click()
    check_run_view(page, eventful)

    page.get_by_role("link", name="All runs").click()
    compare = page.get_by_role("button", name="Compare")
    page.get_by_role("checkbox").first.check()
    expect(compare).to_be_disabled()
    page.get_by_role("checkbox").last.check()
    compare.click()
    expect(card(page, "Comparison").get_by_role("row", name="Uploaded")).to_contain_text("100% 0 B")
    expect(card(page, "Timeline")).to_have_count(2)
