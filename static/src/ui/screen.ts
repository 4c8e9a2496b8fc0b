/** On a narrower screen a panel covers the canvas, so it starts closed. */
export const hasRoomForPanel = () => matchMedia("(width >= 860px)").matches;
