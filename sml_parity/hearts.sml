(* The Hearts assignment. src/trickfold/hearts/assignment.py is the same in Python. *)
structure Hearts = struct
  datatype suit = Clubs | Diamonds | Hearts | Spades
  datatype rank = Jack | Queen | King | Ace | Num of int
  type card = suit * rank
  type player = card list

  fun is_card_valid (card : card) : bool =
    case card of
      (_, Num value) => 2 <= value andalso value <= 10
    | _ => true

  fun are_all_cards_valid (cards : card list) : bool = List.all is_card_valid cards

  fun card_score (card : card) : int =
    case card of
      (Spades, Queen) => 13
    | (Hearts, _) => 1
    | (Diamonds, Jack) => ~10
    | _ => 0

  (* foldl is tail recursive, so every total below is. *)
  fun sum_of measure = foldl (fn (item, total) => total + measure item) 0

  fun total_score_of_card_list (cards : card list) : int = sum_of card_score cards

  fun total_score_of_player_list (players : player list) : int =
    sum_of total_score_of_card_list players

  fun total_card_count_for_all_players (players : player list) : int = sum_of length players

  fun is_correct_total_of_cards (players : player list) : bool =
    total_card_count_for_all_players players = 52

  fun is_shenanigans_detected (players : player list) : bool =
    total_score_of_player_list players <> 16
end
