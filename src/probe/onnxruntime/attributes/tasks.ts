export const attributeTasks = {};
