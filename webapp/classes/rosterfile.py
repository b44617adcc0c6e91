"""Reading a roster: any list of names and addresses, or what Canvas or Moodle exports."""

import re

from evaluation.errors import InputError
from evaluation.files.spreadsheet import as_text, find_table

MOST_BYTES, MOST_STUDENTS, LONGEST = 5 * 2**20, 10_000, 200

HEADINGS = {
    "name": "student name full_name student_name",
    "first": "first_name firstname given_name",
    "last": "last_name lastname surname family_name",
    "email": "email e_mail email_address e_mail_address",
    "login": "sis_login_id login_id login username",
    "sis_id": "sis_user_id id_number student_id student_number",
    "canvas_id": "id",
    "section": "section groups group",
}
FIELDS = {heading: field for field, headings in HEADINGS.items() for heading in headings.split()}
KEYS = ("canvas_id", "sis_id", "login", "email")  # what tells two students of one name apart
NOBODY = re.compile(r"points possible|student, test|test student|totals?|\W*", re.IGNORECASE)  # Canvas adds the first


def read_roster(content: bytes, name: str) -> list[dict[str, str]]:
    """Each student's fields, as `Student` calls them. Raises InputError."""
    if len(content) > MOST_BYTES:
        raise InputError(f"{name} is larger than {MOST_BYTES // 2**20} MB.")
    if content.startswith(b"PK\x03\x04"):
        raise InputError(f"{name} is a spreadsheet program's own file. Save it as CSV.")
    table = find_table(
        as_text(content), name, lambda header: bool({"name", "last", "email", "login"} & set(map(FIELDS.get, header)))
    )
    if not table:
        raise InputError(f"{name} has no header with a column called Name, Student, Last name or Email.")
    header, records = table
    fields = [FIELDS.get(heading, "") for heading in header]
    if "sis_user_id" not in header:  # only in Canvas's files is "ID" Canvas's
        fields = [field.replace("canvas_id", "" if "sis_id" in fields else "sis_id") for field in fields]

    students: list[dict[str, str]] = []
    seen: dict[tuple[str, str], int] = {}
    for line, cells in records:
        if "".join(cells[len(header) :]).strip():
            raise InputError(f"{name}, line {line}: more cells than columns. Put quotes round a name with a comma.")
        student = _student(
            {
                field: " ".join(cell.replace("\0", "").split())
                for field, cell in reversed(list(zip(fields, cells, strict=False)))
                if field
            }
        )
        if not student or NOBODY.fullmatch(student["name"]):
            continue
        if max(map(len, student.values())) > LONGEST:
            raise InputError(f"{name}, line {line}: a cell is longer than {LONGEST} characters.")
        for key in [key for key in KEYS if key in student] or ["name"]:
            if (first := seen.setdefault((key, student[key].casefold()), line)) != line:
                raise InputError(
                    f"{name}: lines {first} and {line} both have “{student[key]}”. "
                    "Give each student one line, and an address or id of their own."
                )
        students.append(student)
    if not 0 < len(students) <= MOST_STUDENTS:
        raise InputError(f"{name} lists {len(students):,} students. A roster has 1 to {MOST_STUDENTS:,}.")
    return students


def _student(cells: dict[str, str]) -> dict[str, str]:
    given = {
        field: re.sub(r"^(\d+)[.,]0+$", r"\1", cell) for field, cell in cells.items() if cell
    }  # 42.0 is a spreadsheet's 42
    parts = " ".join(filter(None, (given.pop("first", ""), given.pop("last", ""))))
    if "@" in given.get("login", ""):
        given.setdefault("email", given["login"])
    name = given.get("name") or parts or given.get("email") or given.get("login")
    return given | {"name": name} if name else {}
