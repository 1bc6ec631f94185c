"""The admission list: who may sit the exam, from all sheets' results and the lecturer's decisions."""

from coursekit.records.admission.export import csv_file, workbook_file
from coursekit.records.admission.listing import AdmissionList, Row, admission_list
from coursekit.records.admission.rule import DEFAULT_PERCENT, Rule, parse_percent, rule_from

__all__ = [
    "DEFAULT_PERCENT",
    "AdmissionList",
    "Row",
    "Rule",
    "admission_list",
    "csv_file",
    "parse_percent",
    "rule_from",
    "workbook_file",
]
