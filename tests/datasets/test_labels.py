import pytest

from cbirlib.datasets.labels import read_labels
from cbirlib.datasets.loading import load_collection
from cbirlib.datasets.names import NameFinder


@pytest.fixture
def load_labels(create_image_directory):
    def load_labels(text, encoding="utf-8", names=("a.jpg", "b, c.jpg", "x/café.jpg", "y.jpg")):
        root = create_image_directory(*names)
        (root / "empty.jpg").touch()
        (root / "labels.csv").write_bytes(text.encode(encoding))
        return load_collection(root, labels="labels.csv").labels.tolist()

    return load_labels


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'file,class\na.jpg,N1\n"b, c.jpg",été\nx/café.jpg,N1\n',
        'a.jpg,N1\r\n"b, c.jpg",été\r\nx\\café.jpg,N1\r\ny.jpg,\r\nempty.jpg,dog',
        "sep=;\nDatei;Klasse\nA.JPG ; N1\nb, c.jpg;été\n;\n\ncafé;n1\n",
        "My photos\t\t\n\n\tLabel\tImage\n\tN1\ta\n\tété\tb,\xa0c\n\tN1\tcafé.jpg\n",
        ',file,class,note\r0,a.jpg,N1,ok\r1,"b, c.jpg",été,\r2,C:\\me\\x\\café.jpg,N1,\r',
    ],
)
def test_formatting_does_not_change_labels(text, encoding, load_labels):
    assert load_labels(text, encoding) == ["N1", "été", "N1", ""]


def test_numbered_classes_are_not_taken_for_numbered_photos(load_labels):
    names = ["0.jpg", "1.jpg", "2.jpg"]
    assert load_labels("1,0.jpg\n0,1.jpg\n01,2.jpg", names=names) == ["1", "0", "01"]
    assert load_labels("class,file\n1,0\n0,1\n1,2", names=names) == ["1", "0", "1"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("z.jpg,cat\na.jpg,cat", "line 1: 'z.jpg' matches no image"),
        ("file,class\nz,cat\na,cat", "line 2: 'z' matches no image"),
        ("file,class\nz.jpg,cat", "line 2: 'z.jpg' matches no image"),
        ("a.jpg,cat\nb.jpg,dog", r"line 2: 'b.jpg' matches 2 images \(x/b.jpg, y/b.jpg\)"),
        ("a.jpg,cat\nA.jpg,dog", "line 2: 'A.jpg' is both 'cat' and 'dog'"),
        ("a.jpg,cat,indoors", "2 columns that could be the class"),
        ("file,class\na.jpg,cat, black", "line 2: it has more cells"),
        ('file,class\na.jpg,"cat\nx/b.jpg,dog\n', "quotes"),
        ("a.jpg", "no classes"),
        ("file,class\na.jpg,\nx/b.jpg,#N/A", "no classes"),
        ("id,label\ntypo1,cat\na,dog", "line 2: 'typo1' matches no image"),
        ("Datei;Klasse\ntypo1;cat\na;dog", "line 2: 'typo1' matches no image"),
        ("typo1,cat\na,cat", "line 1: 'typo1' matches no image"),
        ("file,image,class\na.jpg,x/b.jpg,cat", r"could be the file \('file', 'image'\)"),
        ("file,label,class\na.jpg,0,cat", r"could be the class \('label', 'class'\)"),
        ("", "no classes"),
        ("PK\3\4\0\0", "CSV UTF-8"),
    ],
)
def test_errors_name_line_and_cause(text, message, load_labels):
    with pytest.raises(ValueError, match=message):
        load_labels(text, names=["a.jpg", "x/b.jpg", "y/b.jpg"])


@pytest.mark.parametrize(
    "heading, row_format",
    [
        (",id,label", "{row},{id},{label}"),
        ("Unnamed: 0,id,breed", "{row},{id},{label}"),
        ('"","id","label"', '"{row}","{id}","{label}"'),
        ("label,id", "{label},{id}"),
        ("target;id", "{label};{id}"),
        ("img,name", "{id},{label}"),
        ("id,name", "{id},{label}"),
        ("id,filename,label", "{row},{id}.jpg,{label}"),
        (",label", "{id}.jpg,{label}"),
        ("Image labels\nid,width,label", "{id},7,{label}"),
        ("", "{id}.jpg {label}"),
        ("file  class", "{id}.jpg   {label} "),
    ],
)
def test_columns_are_identified_among_numbered_images(heading, row_format, tmp_path):
    ids = [7 * row % 40 for row in range(40)]
    rows = [row_format.format(row=row, id=id, label=id % 3) for row, id in enumerate(ids)]
    (file := tmp_path / "labels.csv").write_text("\n".join([heading, *rows]))
    finder = NameFinder([f"{number}.jpg" for number in range(40)])
    assert list(map(read_labels(file, finder).get, finder.names)) == [
        str(number % 3) for number in range(40)
    ]


def test_two_numeric_file_columns_are_both_named(load_labels):
    with pytest.raises(ValueError, match=r"could be the file \('id', 'number'\); head one"):
        load_labels("id,number,label\n0,1,cat\n1,0,dog", names=["0.jpg", "1.jpg"])


@pytest.mark.parametrize("missing", ["#N/A", "NA", "nan", "#REF!", ""])
def test_missing_value_is_no_class(missing, load_labels):
    assert load_labels(f"a.jpg,{missing}\nb.jpg,cat", names=["a.jpg", "b.jpg"]) == ["", "cat"]
