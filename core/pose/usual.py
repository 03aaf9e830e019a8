"""What poses are usual in a dataset."""


class UsualPoses:
    pass
