from dataclasses import replace

import pytest
from lxml import etree

from exporters import ExportError, export
from generator.model import Furigana
from tests.support.banks import make_bank, make_passage, make_question, make_questions_of_every_kind
from tests.support.importers import import_canvas, read_zip_members

SCHEMAS = {
    "http://www.imsglobal.org/xsd/ims_qtiasiv1p2": "qti12/domainProfile_4/ims_qtiasiv1p2.xsd",
    "http://www.imsglobal.org/xsd/imscp_v1p1": "imscp_v1p1.xsd",
    "http://www.imsglobal.org/xsd/imsqti_v2p1": "qtiv2p1/imsqti_v2p1.xsd",
    "http://www.imsglobal.org/xsd/imsqtiasi_v3p0": "qtiv3p0/imsqti_asiv3p0_sbacv1p0_v1p0.xsd",
    "http://www.imsglobal.org/xsd/qti/qtiv3p0/imscp_v1p1": "qtiv3p0/imsqtiv3p0_imscpv1p2_v1p0.xsd",
}


def load_schema(schema_directory, namespace):
    class Qti3Resolver(etree.Resolver):
        def resolve(self, url, _public_id, context):
            name = url.rpartition("/")[2]
            local_path = schema_directory / ("w3" if name == "xml.xsd" else "w3-qti3") / name
            return self.resolve_filename(str(local_path), context) if local_path.is_file() else None

    parser = etree.XMLParser()
    if "v3p0" in namespace:
        parser.resolvers.add(Qti3Resolver())
    return etree.XMLSchema(etree.parse(schema_directory / SCHEMAS[namespace], parser))


@pytest.mark.parametrize("name", ["qti", "qti-bank", "qti21", "qti3"])
def test_every_file_is_valid_and_listed(test_data, name):
    files = read_zip_members(export(make_questions_of_every_kind(), name))
    schemas = {}
    for path, root in files.items():
        if not path.endswith("assessment_meta.xml"):  # a Canvas extension
            namespace = etree.QName(root).namespace
            schemas[namespace] = schemas.get(namespace) or load_schema(test_data / "xsd", namespace)
            schemas[namespace].assertValid(root)
    manifest = files.pop("imsmanifest.xml")
    assert {file.get("href") for file in manifest.iter("{*}file")} - {"anaume.css"} == set(files)
    assert set(manifest.xpath("//@identifierref")) <= set(manifest.xpath("//@identifier"))


def test_quiz_settings_use_the_assessment_identifier():
    files = read_zip_members(export(make_questions_of_every_kind(), "qti"))
    [assessment] = [element for root in files.values() for element in root.iter("{*}assessment")]
    settings = files[f"{assessment.get('ident')}/assessment_meta.xml"]
    assert settings.get("identifier") == assessment.get("ident")
    assert (settings.findtext("{*}shuffle_answers"), settings.findtext("{*}points_possible")) == ("true", "8")
    points = assessment.xpath("//*[text()='points_possible']/following-sibling::*/text()")
    assert sum(map(int, points)) == 8


def test_a_bank_has_its_title_and_no_quiz():
    [root] = [
        root
        for path, root in read_zip_members(export(make_bank(title="<第3課>"), "qti-bank")).items()
        if "bank_" in path
    ]
    assert root.find(".//{*}assessment") is None
    assert root.findtext("{*}objectbank/{*}qtimetadata//{*}fieldentry") == "<第3課>"


def test_quiz_id_is_stable_when_the_title_or_questions_change():
    original = replace(make_bank(), id="b1")
    edited = replace(make_bank(make_question(id="q2"), make_question(), title="新しい"), id="b1")
    assert read_zip_members(export(original, "qti")).keys() == read_zip_members(export(edited, "qti")).keys()
    assert import_canvas(export(original, "qti"))[0].id == import_canvas(export(edited, "qti"))[1].id
    assert (
        read_zip_members(export(original, "qti")).keys()
        != read_zip_members(export(replace(original, id="b2"), "qti")).keys()
    )


def test_answer_ids_are_numbers_and_unique_across_the_gaps():
    roots = read_zip_members(export(make_questions_of_every_kind(), "qti")).values()
    id_counts = []
    for item in [item for root in roots for item in root.iter("{*}item")]:
        option_ids = [label.get("ident") for label in item.iter("{*}response_label")]
        assert len(set(map(int, option_ids))) == len(option_ids)
        id_counts.append(len(option_ids))
    assert id_counts == [4, 4, 4, 4, 8, 8]


def test_a_passage_over_the_canvas_stem_limit_is_rejected():
    furigana = tuple(Furigana(offset, offset + 1, "みず") for offset in range(500))
    gaps = [
        replace(question, passage=replace(question.passage, furigana=furigana))
        for question in make_passage("水" * 500 + "雨傘", "雨傘")
    ]
    with pytest.raises(ExportError, match=r"Question 2 .*Canvas takes 16,384"):
        export(make_bank(make_question(), *gaps), "qti")
