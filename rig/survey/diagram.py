"""Takes the wiring from a Wokwi diagram."""

from rig.survey.draft import Draft
from rig.wokwi.diagram import FILE_NAME
from rig.wokwi.tables import Translation


def copy_diagram(draft: Draft, translation: Translation) -> None:
    tables = translation.tables
    draft.panels = [dict(panel) for panel in tables["panel"]]
    if len(draft.panels) == 1:
        del draft.panels[0]["name"]
    for name, pin in tables["buttons"].items():
        if "=" in str(pin):
            draft.buttons[name] = pin
        else:
            draft.parts[name] = {"type": "button", "pin": pin}
    draft.analog |= tables["analog"]
    draft.parts |= tables["parts"]
    draft.remarks.append(f"The wiring is that of {FILE_NAME}.")
    draft.remarks += [f"{reason}, so that is left out." for reason in translation.lacking.values()]
