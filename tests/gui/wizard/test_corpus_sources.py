from support.cli import studio_json
from support.window import PATIENCE, click, drop, settle
from tfrecord_studio.core.run.workers import InProcess
from tfrecord_studio.gui.wizard.wizard import Step

KINDS = {
    "class-folders": "images",
    "coco-animalpose": "coco",
    "coco-keypoints": "coco",
    "odd-images": "images",
    "split-class-folders": "csv",
    "voc-datumaro": "voc",
    "voc-raccoon": "voc",
    "yolo-roboflow": "yolo",
}


def test_every_real_source_converts_by_clicks_into_a_healthy_dataset(window, qtbot, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.gui.wizard.wizard.executor_for", lambda *_: InProcess())
    kinds = {}
    for source in sorted((corpus / "sources").iterdir()):
        # The wizard suggests a folder beside the source, and the corpus is not ours to write in.
        (link := tmp_path / source.name).symlink_to(source, target_is_directory=True)
        drop(window, link)
        settle(qtbot, window)
        wizard = window.wizard
        for step in (Step.OPTIONS, Step.PREVIEW, Step.RESULT):
            click(qtbot, wizard.next_button)
            qtbot.waitUntil(lambda wizard=wizard: not wizard.building, timeout=PATIENCE)
            settle(qtbot, window)
            assert wizard.step is step, f"{source.name}: {wizard.banner.message.text()}"
        kinds[source.name], result = wizard.options_page.kind, wizard.run_page.result
        report = studio_json("check", result.folder)
        assert report["records"] == result.written > 0
    assert kinds.items() >= KINDS.items()
