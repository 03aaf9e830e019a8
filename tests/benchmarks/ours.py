"""Our side of each comparison, in the form that peers.py has. Starting our worker processes is part of the time."""

from .child import report, use_offscreen_without_a_display


def first_picture(source, out):
    def work():
        use_offscreen_without_a_display()
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication

        from tfrecord_studio.gui import application

        def look():
            for window in QApplication.topLevelWidgets():
                browser = getattr(window, "browser", None)
                if browser and not browser.browse.pane.message.pixmap().isNull():
                    window.repaint()
                    report(browser.browse.pane.content.sample.images[0].height)
            QTimer.singleShot(2, look)

        show = application.MainWindow.show
        application.MainWindow.show = lambda window: (show(window), look())
        application.run_window([str(source)])

    return work


def _command(*arguments, modules=(), key):
    import contextlib
    import importlib
    import io
    import json

    from tfrecord_studio.core.cli.commands import run

    for module in (f"tfrecord_studio.core.cli.{arguments[0]}", *modules):
        importlib.import_module(module)

    def work():
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            run([*map(str, arguments), "--json"])
        return json.loads(printed.getvalue())[key]

    return work


def index(source, out):
    from tfrecord_studio.core.jobs import Job
    from tfrecord_studio.core.records.dataset import Dataset

    def work():
        dataset = Dataset.open([source])
        dataset.index(Job())
        return len(dataset)

    return work


def verify(source, out):
    return _command("check", source, "--quick", key="records")


def scan(source, out):
    modules = "duckdb", "pyarrow.dataset", "pyarrow.parquet", "tfrecord_studio.core.layouts.interpreter"
    return _command("stats", source, modules=modules, key="records")


def _build(kind, source, out, *options, modules=()):
    return _command("build", kind, source, "-o", out / "built", *options, modules=modules, key="written")


def recordio(source, out):
    return _build("recordio", source, out)


def resize(source, out):
    return _build("images", source, out, "--layout", "simple", "--encoding", "raw", "--size", "224x224")


def digits(source, out):
    options = "--layout", "simple", "--encoding", "raw", "--gray", "--size", "28x28", "--interpolation", "cubic"
    return _build("images", source, out, *options)


def surreal(source, out):
    return _build("surreal", source, out, modules=["scipy.io", "scipy.spatial.transform"])
