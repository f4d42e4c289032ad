# match:
#   ignore: [severity]               # fields that this reviewer never reports
#   aliases: {security: [vuln-scan]} # its own names for a category
