"""Build in the test's process, and let TensorFlow say what was written."""

from tfrecord_studio.core.convert.planner import plan_build, run_build
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.run.workers import InProcess


def features_in(tf, files):
    records = []
    for payload in tf.data.TFRecordDataset(list(map(str, files))).as_numpy_iterator():
        features = tf.train.Example.FromString(payload).features.feature
        records.append({key: list(getattr(each, each.WhichOneof("kind")).value) for key, each in features.items()})
    return records


class Built:
    def __init__(self, tf, kind, source, folder, **options):
        build = plan_build(make_recipe(kind, source, {"shuffle": False, **options}), Job())
        self.result = run_build(build, folder, InProcess(), Job())
        self.records = features_in(tf, self.result.files)
        self.warnings = " ".join(build.warnings)
        self.rejects = [(reject.item, reject.reason) for reject in self.result.rejects]

    def column(self, key):
        return [record.get(key) for record in self.records]
