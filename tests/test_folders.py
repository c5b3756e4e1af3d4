"""What CaES stores is for its owner only."""

from caes_spiders.crawling.frontier.job_folder import JobFolder
from tests.support.commands import caes


def open_to_others(*paths):
    return [path.name for path in paths if path.stat().st_mode & 0o077]


def test_a_new_data_folder_is_private_and_an_old_one_is_tightened(data_folder):
    caes("runs")
    assert open_to_others(data_folder, data_folder / "caes.db") == []
    data_folder.chmod(0o755)
    (data_folder / "caes.db").chmod(0o644)
    caes("runs")
    assert open_to_others(data_folder, data_folder / "caes.db") == []


def test_a_folder_that_holds_other_things_keeps_its_mode(data_folder):
    data_folder.mkdir()
    data_folder.chmod(0o755)
    (data_folder / "notes.txt").touch()
    caes("runs")
    assert open_to_others(data_folder, data_folder / "caes.db") == ["data"]


def test_a_job_folder_is_private(tmp_path):
    JobFolder(tmp_path / "job").lock()
    assert open_to_others(tmp_path / "job") == []
