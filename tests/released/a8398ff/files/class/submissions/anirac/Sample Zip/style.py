STYLE = "zip"
