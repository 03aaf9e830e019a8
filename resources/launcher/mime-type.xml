<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tfrecord">
    <comment>TFRecord file</comment>
    <icon name="tfrecord-studio"/>
    {globs}
  </mime-type>
</mime-info>
