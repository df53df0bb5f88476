"""Names of options and columns, in any letter case and with hyphens or spaces."""


def option_name(text: str) -> str:
    return text.strip().lower().replace("-", "_").replace(" ", "_")
