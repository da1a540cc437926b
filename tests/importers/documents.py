"""Builds small PDF and office files."""

from io import BytesIO
from textwrap import wrap
from zipfile import ZIP_DEFLATED, ZipFile

FONT_NAMES = ("Helvetica", "Helvetica-Bold", "Helvetica-Oblique")


def draw_text(x, y, text, size=10):
    """Return a PDF operation. `y` is from the top. In `text`, ^ toggles bold and ~ toggles italics."""
    operations = []
    for bold_index, bold_part in enumerate(text.split("^")):
        for italic_index, part in enumerate(bold_part.split("~")):
            font_index = 1 if bold_index % 2 else 2 * (italic_index % 2)
            operations.append(f"/F{font_index} {size} Tf <{part.encode('cp1252').hex()}> Tj")
    return f"BT {x} {800 - y} Td {' '.join(operations)} ET"


def draw_column(x, y, paragraphs, width=48):
    lines = [line for paragraph in paragraphs for line in wrap(paragraph, width)]
    return [draw_text(x, y + 12 * index, line) for index, line in enumerate(lines)]


def draw_box(left, top, width, height):
    return f"{left} {800 - top - height} {width} {height} re S"


def build_pdf(*pages, trailer=""):
    """Each page is a list of operations. PDFium rebuilds the missing cross-reference table."""
    fonts = " ".join(
        f"/F{index} <</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for index, name in enumerate(FONT_NAMES)
    )
    references = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{references}]>>"]
    for content in map("\n".join, pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{value}\nendobj\n" for number, value in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def build_adventure_pdf():
    """One page with two columns above a map whose labels are text."""
    left_column = [
        "Smugglers have used the old ferry house since the flood, and keep a boat in it.",
        "^1. Landing.^ Green steps rise from the river. A door leads to room 2.",
        "^2. Store.^ Kegs are stacked to the roof, and one of them holds a ~potion of healing~ in straw.",
        "The smugglers come down here at dusk to count the kegs, and then they",
    ]
    right_column = [
        "play dice until dawn. A passage behind the kegs leads to room 3.",
        "^3. Boathouse.^ A black skiff rocks at its mooring, with muffled oars laid ready.",
    ]
    rooms = [
        (draw_box(100 + 120 * index, 400, 120, 100), draw_text(155 + 120 * index, 452, str(index + 1)))
        for index in range(3)
    ]
    return build_pdf(
        [
            draw_text(200, 50, "The Ferry House", 22),
            *draw_column(40, 90, left_column),
            *draw_column(320, 90, right_column),
            *(operation for room in rooms for operation in room),
        ]
    )


def build_zip(contents_by_name):
    output = BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as package:
        for name, content in contents_by_name.items():
            package.writestr(name, content)
    return output.getvalue()


def build_open_document(kind, body, styles=""):
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "table", "style")
    )
    content = (
        f'<office:document-content {namespaces} xmlns:fo="urn:fo"><office:automatic-styles>{styles}'
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}></office:body>"
        "</office:document-content>"
    )
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    return build_zip({"mimetype": media_type, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def build_ods(rows_by_sheet):
    def render_row(row):
        return "".join(
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>' for cell in row
        )

    body = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{render_row(row)}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in rows_by_sheet.items()
    )
    return build_open_document("spreadsheet", body)


def build_xlsx(sheet_name, rows):
    def render_cell(cell):
        return f"<c><v>{cell}</v></c>" if isinstance(cell, int) else f'<c t="inlineStr"><is><t>{cell}</t></is></c>'

    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    sheet_data = "".join(f"<row>{''.join(map(render_cell, row))}</row>" for row in rows)
    return build_zip(
        {
            "_rels/.rels": f'<Relationships><Relationship Id="a" Type="{schema}/officeDocument" '
            'Target="xl/workbook.xml"/></Relationships>',
            "xl/workbook.xml": f'<workbook xmlns:r="{schema}"><sheets>'
            f'<sheet name="{sheet_name}" r:id="b"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f'<Relationships><Relationship Id="b" Type="{schema}/worksheet" '
            'Target="worksheets/sheet1.xml"/></Relationships>',
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{sheet_data}</sheetData></worksheet>",
        }
    )


def build_docx(paragraphs):
    """Each paragraph is a style name and text, in which ^ toggles bold. The style "Key" is numbered automatically."""
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    body = ""
    for style, text in paragraphs:
        numbering = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>' * (style == "Key")
        runs = "".join(
            f"<w:r><w:rPr>{'<w:b/>' * (index % 2)}</w:rPr><w:t>{part}</w:t></w:r>"
            for index, part in enumerate(text.split("^"))
        )
        body += f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{numbering}</w:pPr>{runs}</w:p>'
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{style}"><w:name w:val="{style}"/></w:style>'
        for style, _ in paragraphs
    )
    return build_zip(
        {
            "[Content_Types].xml": "<Types/>",
            "word/document.xml": f"<w:document {namespace}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {namespace}>{styles}</w:styles>",
            "word/numbering.xml": f'<w:numbering {namespace}><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">'
            '<w:numFmt w:val="decimal"/></w:lvl></w:abstractNum>'
            '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>',
        }
    )
