"""Names for the numbers by which a replay refers to characters and stages."""

# By the id that frames use. The character select screen numbers them differently.
CHARACTERS = (
    "mario", "fox", "falcon", "donkey_kong", "kirby", "bowser", "link", "sheik", "ness", "peach",
    "ice_climbers", "ice_climbers", "pikachu", "samus", "yoshi", "jigglypuff", "mewtwo", "luigi",
    "marth", "zelda", "young_link", "dr_mario", "falco", "pichu", "game_and_watch", "ganondorf",
    "roy", "master_hand", "crazy_hand", "male_wireframe", "female_wireframe", "giga_bowser",
    "sandbag",
)  # fmt: skip

STAGES = {
    2: "fountain_of_dreams", 3: "pokemon_stadium", 4: "peachs_castle", 5: "kongo_jungle",
    6: "brinstar", 7: "corneria", 8: "yoshis_story", 9: "onett", 10: "mute_city",
    11: "rainbow_cruise", 12: "jungle_japes", 13: "great_bay", 14: "hyrule_temple",
    15: "brinstar_depths", 16: "yoshis_island", 17: "green_greens", 18: "fourside",
    19: "mushroom_kingdom", 20: "mushroom_kingdom_2", 22: "venom", 23: "poke_floats",
    24: "big_blue", 25: "icicle_mountain", 27: "flat_zone", 28: "dream_land",
    29: "yoshis_island_64", 30: "kongo_jungle_64", 31: "battlefield", 32: "final_destination",
}  # fmt: skip


def character_name(character: int) -> str:
    return CHARACTERS[character] if character < len(CHARACTERS) else f"character_{character}"


def stage_name(stage: int) -> str:
    return STAGES.get(stage, f"stage_{stage}")
