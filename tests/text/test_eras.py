import pytest

from caes_spiders.text.dates import find_date


@pytest.mark.parametrize(
    "text",
    [
        "25 เมษายน 2569", "25 เมษายน พ.ศ. 2569", "25 เม.ย. 2569", "25 เม.ย. 69", "25 เมษายน 2026", "25/04/2569",
        "2569-04-25T08:00:00+07:00", "民國115年4月25日", "115年4月25日", "令和8年4月25日",
    ],
)  # fmt: skip
def test_a_year_of_another_era_is_converted(text):
    assert find_date(text) == "2026-04-25"


def test_a_number_alone_is_no_date():
    assert find_date("2569 readers on 25 April") is None
