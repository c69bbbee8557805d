from eagle_patch import matrix
from support import vendor
from support.no_harm import assert_no_harm, launches
from support.vendor_cases import CASES


@launches(matrix.load_vendors()[vendor.KEY], CASES)
def test_what_stock_runs_we_run(workshop, case):
    assert_no_harm(case, workshop)
