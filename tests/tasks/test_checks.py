import pytest

from corefinery.core.errors import CorefineryError
from corefinery.tasks.runtime.checks import check_output, check_sources


def test_a_workspace_inside_its_source_must_be_hidden(tmp_path):
    (tmp_path / "story.txt").write_text("Ann sang.")
    with pytest.raises(CorefineryError, match="lies inside the source"):
        check_sources(str(tmp_path / "tables"), str(tmp_path))
    for workspace in (tmp_path / ".corefinery", f"{tmp_path}-tables"):
        assert check_sources(str(workspace), None, str(tmp_path)) == [str(tmp_path)]


def test_a_model_never_replaces_other_files(tmp_path):
    check_output(str(tmp_path))
    check_output(str(tmp_path / "new"))
    (tmp_path / "notes.txt").write_text("mine")
    for taken in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(CorefineryError, match="something other than a model"):
            check_output(str(taken))
