from support.cpu_build import CASES, ROW
from support.no_harm import assert_no_harm, launches


@launches(ROW, CASES)
def test_what_stock_runs_we_run(workshop, case):
    assert_no_harm(case, workshop)
