"""Results as JUnit XML, in the layout that pytest writes."""

from datetime import datetime
from xml.etree.ElementTree import Element, SubElement, tostring

from rig.core.text import printable
from rig.report.results import Results


def junit_xml(results: Results) -> bytes:
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name="tickrig",
        tests=str(len(results.outcomes)),
        failures=str(results.failed),
        errors="0",
        skipped=str(results.skipped),
        time=f"{sum(outcome.seconds for outcome in results.outcomes):.3f}",
        timestamp=datetime.now().astimezone().isoformat(),
    )
    for outcome in results.outcomes:
        file, _, name = printable(outcome.name).rpartition("::")
        classname = file.removesuffix(".py").replace("/", ".").replace("::", ".")
        case = SubElement(suite, "testcase", classname=classname, name=name, time=f"{outcome.seconds:.3f}")
        if outcome.properties:
            properties = SubElement(case, "properties")
            for key, value in outcome.properties:
                SubElement(properties, "property", name=printable(key), value=printable(str(value)))
        if outcome.status or outcome.skipped:
            message = printable(outcome.message)
            tag = "skipped" if outcome.skipped else "failure"
            SubElement(case, tag, message=message.partition("\n")[0]).text = message
    xml: bytes = tostring(root, "utf-8", xml_declaration=True)
    return xml
