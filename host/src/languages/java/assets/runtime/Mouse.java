/** Stands for this animal where a student has no such class. */
public abstract class Mouse implements Critter {}
