import pytest

from gamenight_server.core.world.lookalikes import passes_for_host, skeleton

HONEST = """
    Anna Анна Άννα Ana Ána Ian Lan Marnie Mamie Ali Eli ALICE José Jose Zoë Zoe Søren Soren Łukasz
    Işık İpek Nguyễn Nguyên O'Neil McIntosh Вера Bera Олег Ігор Игорь Сара Capo Νίκος Σοφία Άρης
    مریم محمد أحمد علي هالة דוד שרה רון דן נועה 张伟 张薇 王一 王二 さくら サクラ カナ 민준 민수
    प्रिया प्रिय राम முருகன் สมชาย สมชัย Արամ ნინო ሰላም 🐙 🦊 P1 P2 Player10 Player11 Høst Hosty Ghost
""".split()  # noqa: SIM905 (A list would take a line for each.)


def test_honest_names_in_any_script_are_told_apart():
    assert len({skeleton(name) for name in HONEST}) == len(HONEST)
    assert not any(map(passes_for_host, HONEST))


@pytest.mark.parametrize(
    ("name", "copy"),
    [
        ("Anna", "\u0410nna"),
        ("anna", "\u0391nn\u0430"),
        ("Ian", "\u0406an"),
        ("Bill", "BiII"),
        ("Bob", "B0b"),
        ("Tom", "𝐓\u043e𝐦"),
        ("Вера", "Bepa"),
        ("カナ", "力ナ"),
    ],
)
def test_a_copy_has_the_skeleton_of_the_name(name, copy):
    assert skeleton(copy) == skeleton(name)


@pytest.mark.parametrize("name", ["Host", "HOST", "[host]", "The Host", "H0st", "\u041d\u043est:"])
def test_no_spelling_of_host_gets_by(name):
    assert passes_for_host(name)
