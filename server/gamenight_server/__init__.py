"""The gamenight server: rules, house bots, rooms, the journal and the transport."""
