<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/millrace/Millrace/tuning">
    <file>discovery-view.ui</file>
    <file>flatten-view.ui</file>
    <file>node-item.ui</file>
    <file>tuning.css</file>
  </gresource>
</gresources>
