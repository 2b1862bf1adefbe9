"""`gamenight arena`: everyone in a folder of strategies meets everyone, and all are ranked."""
