dataRegistries:
  Loot:
    rows:
      Barrel: { gold: 2 }
      Chest: { gold: 20 }
