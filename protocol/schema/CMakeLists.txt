sametick_schema(wire values.fbs payloads.fbs messages.fbs)
