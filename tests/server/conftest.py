import pytest

pytest.importorskip("flask_wtf", reason="needs the serve extra")
