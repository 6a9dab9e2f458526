"""Small files for the readers' tests."""

import io
import zipfile
from xml.sax.saxutils import escape

from mlgui.tables.layout import TableLayout
from mlgui.tables.reading import read_table
from mlgui.tables.selection import Selection, plan_for


def read(source, task=None, layout=None, **selection):
    return plan_for(
        read_table(source, TableLayout(**layout or {})), Selection(**selection), task
    ).dataset()


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def xlsx(**sheets):
    """Each sheet is a list of rows, or the XML of its rows."""
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    parts, names, links = {}, "", ""
    for k, (name, rows) in enumerate(sheets.items(), 1):
        names += f'<sheet name="{name}" sheetId="{k}" r:id="r{k}"/>'
        links += f'<Relationship Id="r{k}" Type="{office}/worksheet" Target="worksheets/{k}.xml"/>'
        if not isinstance(rows, str):
            rows = "".join(_xlsx_row(n, row) for n, row in enumerate(rows, 1))
        parts[f"xl/worksheets/{k}.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    parts["xl/workbook.xml"] = f'<workbook xmlns:r="{office}"><sheets>{names}</sheets></workbook>'
    parts["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    parts["_rels/.rels"] = (
        f'<Relationships><Relationship Id="r" Type="{office}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>'
    )
    return zipped(parts)


def _xlsx_row(n, row):
    cells = (
        f'<c r="{letter}{n}" t="inlineStr"><is><t>{escape(cell)}</t></is></c>'
        if isinstance(cell, str)
        else f'<c r="{letter}{n}"><v>{cell!r}</v></c>'
        for letter, cell in zip("ABCDEFGHIJ", row, strict=False)
        if cell != ""
    )
    return f'<row r="{n}">{"".join(cells)}</row>'


def ods(rows, more=""):
    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value!r}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest></manifest:manifest>",
            "content.xml": "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{body}{more}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )
