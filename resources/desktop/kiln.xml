<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kiln-preset">
    <comment>Kiln preset</comment>
    <sub-class-of type="text/plain"/>
    <icon name="kiln"/>
    <glob pattern="*.kiln"/>
  </mime-type>
</mime-info>
