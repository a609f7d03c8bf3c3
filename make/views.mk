# Pictures, glTF and the report: what they link, and the outside programs that check them.

TOOL_LIBRARIES += -lz
