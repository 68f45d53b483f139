<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/millrace/Millrace/report">
    <file>page.css</file>
  </gresource>
</gresources>
