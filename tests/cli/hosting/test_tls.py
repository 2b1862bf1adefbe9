import pytest
import trustme
from cryptography.hazmat.primitives import serialization

from gamenight.hosting.tls import load_certificate
from gamenight_protocol.errors import GamenightError


@pytest.fixture
def pems(tmp_path):
    authority = trustme.CA()
    issued = authority.issue_cert("den.test")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "cert")
    issued.private_key_pem.write_to_path(tmp_path / "key")
    authority.private_key_pem.write_to_path(tmp_path / "other")
    locked = serialization.load_pem_private_key(issued.private_key_pem.bytes(), None).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(b"sesame"),
    )
    (tmp_path / "locked").write_bytes(locked)
    return tmp_path


@pytest.mark.parametrize(
    ("certificate", "key", "advice"),
    [
        (None, "key", "add --tls-cert"),
        ("cert", None, "no PEM private key"),
        ("key", "cert", "no PEM certificate"),
        ("cert", "absent", "Cannot read .*absent"),
        ("cert", "other", "belong together"),
        ("cert", "locked", "has a passphrase"),
    ],
)
def test_each_mistake_with_a_certificate_has_its_own_advice(pems, certificate, key, advice):
    with pytest.raises(GamenightError, match=advice):
        load_certificate(certificate and pems / certificate, key and pems / key)
