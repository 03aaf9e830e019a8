"""Our side of each comparison, in the form that peers.py has."""

import importlib
from functools import partial

from tfrecord_studio.core.run.memory import tune_process

from .child import report, use_offscreen_without_a_display


def first_picture(source, out):
    def work():
        tune_process(has_window=True)
        use_offscreen_without_a_display()
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication

        from tfrecord_studio.gui import application

        def look():
            for window in QApplication.topLevelWidgets():
                browser = getattr(window, "browser", None)
                tile = browser and browser.browse.overview.grid.tiles.get(0)
                if tile and browser.session.shown:
                    window.repaint()
                    assert not tile.image.isNull()
                    report(browser.session.shown.content.sample.images[0].height)
            QTimer.singleShot(2, look)

        show = application.MainWindow.show
        application.MainWindow.show = lambda window: (show(window), look())
        application.run_window([str(source)])

    return work


def _command(*arguments, modules=(), key):
    import contextlib
    import io
    import json

    tune_process(has_window=False)
    from tfrecord_studio.core.cli.commands import run

    for module in (f"tfrecord_studio.core.cli.{arguments[0]}", *modules):
        importlib.import_module(module)

    def work():
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            run([*map(str, arguments), "--json"])
        return json.loads(printed.getvalue())[key]

    return work


def index(source, out):
    tune_process(has_window=False)
    from tfrecord_studio.core.records.dataset import Dataset
    from tfrecord_studio.core.run.jobs import Job

    def work():
        dataset = Dataset.open([source])
        dataset.index(Job())
        return len(dataset)

    return work


def verify(source, out):
    return _command("check", source, "--quick", key="records")


def check(source, out):
    """As it is typed. Its time counts from the launch."""
    import contextlib
    import io
    import re
    import sys

    from tfrecord_studio.main import main

    def work():
        sys.argv[1:] = "check", str(source)
        with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as printed:
            main()
        printed.seek(0)
        return int(re.search(r"Found no errors .* in ([\d,]+) readable", printed.read())[1].replace(",", ""))

    return work


def scan(source, out):
    modules = "duckdb", "pyarrow.dataset", "pyarrow.parquet", "tfrecord_studio.core.schema.schema"
    return _command("stats", source, modules=modules, key="records")


def _import_all(modules, job):
    for module in modules:
        importlib.import_module(module)


def _build(kind, *options, modules=(), ready, source, out):
    """With `ready`, the workers have done their imports too before the time starts, as the peer has."""
    work = _command("build", kind, source, "-o", out / "built", *options, modules=modules, key="written")
    if ready:
        from types import SimpleNamespace

        from tfrecord_studio.core.cli import build
        from tfrecord_studio.core.convert.executors import worker_modules
        from tfrecord_studio.core.run.jobs import Job
        from tfrecord_studio.core.run.workers import Workers, run_all

        workers, recipe = Workers(), SimpleNamespace(kind=kind)
        list(run_all(workers, [partial(_import_all, (*worker_modules(recipe), *modules))] * workers.width, Job()))
        workers.start_early, build.Workers = lambda *_: None, lambda _: workers
    return work


def _both_ways(*arguments, modules=()):
    def contender(ready):
        return lambda source, out: _build(*arguments, modules=modules, ready=ready, source=source, out=out)

    return contender(True), contender(False)


def coco(source, out):
    return _build("coco", ready=False, source=source, out=out)


_RAW = "images", "--layout", "simple", "--encoding", "raw"
recordio, recordio_with_start = _both_ways("recordio")
resize, resize_with_start = _both_ways(*_RAW, "--size", "224x224")
digits, digits_with_start = _both_ways(*_RAW, "--gray", "--size", "28x28", "--interpolation", "cubic")
surreal, surreal_with_start = _both_ways("surreal", modules=["scipy.io", "av"])
