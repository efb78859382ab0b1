"""Seconds until lists show in Chromium, beside a release's. Each version starts with no workspace and no cache.

Usage: python tests/benchmarks/demo_launch.py DATA RELEASE [demo] [own-text]
"demo" counts from launching `kindof demo`. "own-text" counts from adding medical-small on the Data page, and goes on
through the default build as a quick user would.
"""

import sys
import time
from pathlib import Path

from installations import installation, new_page, print_ratio, wait_for

LIST = ".column ol li"
CONSENSUS = '.column[data-method="consensus"] ol li'
DEMO_LISTS = 4  # in both versions
JOBS = ".st-key-jobs"


def demo(kindof):
    """Seconds by moment."""
    with new_page() as page:
        started = time.perf_counter()
        with kindof.serving("demo") as link:
            page.goto(link)
            wait_for(page, LIST)
            times = {"demo, first list": time.perf_counter() - started}
            wait_for(page, '.column[data-method="sdsn"] ol li')  # until then, voters may stand in for the four
            wait_for(page, ".column:has(ol li)", DEMO_LISTS)
            times["demo, all lists"] = time.perf_counter() - started
            wait_for(page, JOBS, 0)
            times["demo, all evaluated"] = time.perf_counter() - started
    return times


def own_text(kindof, data, useful_list):
    with new_page() as page, kindof.serving() as link:
        page.goto(link)
        page.get_by_role("button", name="Add your text").click()
        page.wait_for_timeout(5000)  # the user looks for the file
        upload = page.get_by_test_id("stFileUploader").filter(has_text="Text files")
        upload.locator("input[type=file]").set_input_files(data / "corpora" / "medical-small.txt.gz")
        page.get_by_role("button", name="Add this corpus").click()

        started = time.perf_counter()
        page.get_by_role("button", name="Choose methods").click()
        page.get_by_role("button", name="Start building").click()
        page.locator("[class*=st-key-job-]").filter(has_text="LM-Measure on").wait_for()
        page.get_by_test_id("stTopNavLink").filter(has_text="Explore").click()
        wait_for(page, useful_list)
        return {"own text, first useful list": time.perf_counter() - started}


def main(data, release, *rows):
    for row in rows or ("demo", "own-text"):
        with installation() as current, installation(release) as old:
            if row == "demo":
                now, before = demo(current), demo(old)
            else:
                now, before = own_text(current, Path(data), CONSENSUS), own_text(old, Path(data), LIST)
        for moment in now:
            print_ratio(moment, before[moment], now[moment])


if __name__ == "__main__":
    main(*sys.argv[1:])
