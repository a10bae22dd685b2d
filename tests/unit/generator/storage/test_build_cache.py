import pytest

from generator.storage.build_cache import build_once


def interrupt_build(directory):
    (directory / "partial").touch()
    raise KeyboardInterrupt


@pytest.mark.parametrize(("resume", "expected_files"), [(False, ["complete"]), (True, ["complete", "partial"])])
def test_directory_exists_only_after_a_complete_build(tmp_path, resume, expected_files):
    directory = tmp_path / "data"
    with pytest.raises(KeyboardInterrupt):
        build_once(directory, interrupt_build, resume=resume)
    assert not directory.exists()

    build_once(directory, lambda staging_directory: (staging_directory / "complete").touch(), resume=resume)
    build_once(directory, interrupt_build)
    assert sorted(path.name for path in directory.iterdir()) == expected_files
