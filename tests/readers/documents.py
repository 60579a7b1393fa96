"""Write the kinds of file that people have."""

import docx


def pdf(path, *pages):
    """Each page is a list of lines."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"",
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    kids = ""
    for lines in pages:
        text = (
            "BT /F 11 Tf 14 TL 50 780 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        )
        objects.append(f"<</Length {len(text)}>>\nstream\n{text}\nendstream".encode())
        resources = f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects)} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{resources}>>".encode())
        kids += f"{len(objects)} 0 R "
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode()
    data, index = b"%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    end = (
        f"xref\n0 {size}\n{index}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF"
    )
    path.write_bytes(data + end.encode())
    return path


def word(path, heading, *paragraphs):
    document = docx.Document()
    document.add_heading(heading)
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(path)
    return path
