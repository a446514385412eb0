"""Prints the patient, report number and OBX texts of each message in a file, as python-hl7 reads them."""

import json
import sys

import hl7

with open(sys.argv[1], encoding="utf-8", newline="") as file:
    wire = file.read().replace("<CR>", "").replace("\n", "\r")

readings = []
for text in hl7.split_file(wire):
    message = hl7.parse(text)
    readings.append(
        {
            "familyName": message["PID.F5.R1.C1"],
            "givenName": message["PID.F5.R1.C2"],
            "birthDate": hl7.parse_datetime(message["PID.F7"]).date().isoformat(),
            "reportNumber": message["OBR.F3"],
            "collectedOn": hl7.parse_datetime(message["OBR.F7"]).date().isoformat(),
            "texts": [message.unescape(str(obx[5])).replace("\r", "\n").strip() for obx in message.segments("OBX")],
        }
    )
print(json.dumps(readings))
