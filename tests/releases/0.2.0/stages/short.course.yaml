name: {en: Short, ja: 短い}
description: One stage.
stages: [lift]
