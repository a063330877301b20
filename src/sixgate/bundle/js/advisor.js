export const name = 'sixgate-advisor'

export function apply() {}
