import pytest


@pytest.fixture
def write(tmp_path):
    """Writes files, given by their paths, in the test's own folder."""

    def write_files(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path

    return write_files
