id: tour
name: {en: Grand Tour, ja: グランドツアー}
stages: [half-pipe, lift, mirror-ramps, spiral, pinball, carousel]
